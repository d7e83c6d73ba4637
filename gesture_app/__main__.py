import sys

from gesture_app.cli.main import main

sys.exit(main())
