"""`gesture-app federate`."""

import argparse

from gesture_app.cli.console import emit, load_settings, progress_bars, tell
from gesture_app.training.federated.keys import key_for, make_keys


def run(args: argparse.Namespace) -> int:
    if args.role == "keys":
        emit("\n".join(map(str, make_keys(args.folder, args.sites))))
        return 0
    key = key_for(args.address, args.key)
    with progress_bars() as progress:  # each role imports torch, so only once its options are good
        if args.role == "serve":
            from gesture_app.training.federated.server import Plan, serve

            plan = Plan(args.recipe, args.sites, args.rounds, args.address, key)
            emit(f"Saved {args.out}: {', '.join(serve(plan, args.out, progress, tell).labels)}")
        else:
            from gesture_app.training.federated.site import Site

            site = Site(args.data, load_settings(args).weights_dir, progress)
            site.join(args.address, key, args.wait)
            emit(f"Took part in {site.rounds} rounds. The server has the model.")
    return 0
