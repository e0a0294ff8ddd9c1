"""Another program's command line, with Redraft's commands in it."""

import argparse
import sys

import redraft
from redraft.cli.embedding import add_commands

client = redraft.connect()


def acquire_runtime(worktree, unit):
    return (client.worktree(worktree) if worktree else client.trunk).load(unit)


parser = argparse.ArgumentParser(prog="ledger")
add_commands(parser.add_subparsers(required=True), acquire_runtime=acquire_runtime, client=client)
options = parser.parse_args()
sys.exit(options.run(options))
