"""The text that teaches an agent to use this version."""

from importlib.resources import files

from redraft.core.version import __version__


def skill_text() -> str:
    return files("redraft.client").joinpath("SKILL.md").read_text("utf-8").replace("{version}", __version__)
