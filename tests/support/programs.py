"""Programs that some tests need. Without one, its tests skip and say why."""

import shutil
import subprocess

import pytest


def require(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not installed")


def convert_with_libreoffice(path, suffix, folder):
    """Saves `path` again as `suffix` (such as `.xlsx` or `.pdf`) under `folder`, and returns the new file."""
    out, profile = folder / "libreoffice", folder / "libreoffice-profile"
    command = [require("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", suffix[1:], "--outdir", out, path], check=True, capture_output=True)
    return out / f"{path.stem}{suffix}"
