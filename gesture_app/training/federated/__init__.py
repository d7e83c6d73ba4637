"""Training one BiLSTM across several sites, on Flower. Only weights and label names travel."""

import importlib.util
import os

from gesture_app.core.errors import UserError

if importlib.util.find_spec("flwr") is None:
    raise UserError("Federated training needs Flower. Run `pip install 'gesture-app[federated]'`.")

# Flower and gRPC read these once, as they load.
os.environ["FLWR_TELEMETRY_ENABLED"] = "0"
os.environ["FLWR_DISABLE_UPDATE_CHECK"] = "1"
os.environ.setdefault("FLWR_LOG_LEVEL", "ERROR")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
