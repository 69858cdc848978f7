"""scripts/set_up.py installs system packages only as root or with the user's consent."""

import importlib.util
import io
from pathlib import Path

import pytest


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def set_up(monkeypatch):
    """On a Debian that has only git. Commands are noted in `ran` and not run."""
    spec = importlib.util.spec_from_file_location("set_up", Path(__file__).parents[2] / "scripts/set_up.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran = []
    module.run = lambda *command: module.ran.append(command) or True
    module.is_installed = lambda package: package == "git"
    monkeypatch.setattr("shutil.which", lambda name: name)
    return module


def test_root_installs_just_what_is_missing(set_up, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 0)
    assert set_up.install_system_packages(["git"])
    assert set_up.ran == []
    assert set_up.install_system_packages(["git", "xvfb"])
    assert set_up.ran[-1][-1] == "xvfb"
    assert not {"sudo", "git"} & set(set_up.ran[-1])


@pytest.mark.parametrize(
    ("stdin", "agreed"), [(Terminal("y\n"), True), (Terminal("\n"), False), (io.StringIO("y\n"), False)]
)
def test_anyone_else_is_shown_the_sudo_line_and_asked(set_up, monkeypatch, capsys, stdin, agreed):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("sys.stdin", stdin)
    assert set_up.install_system_packages(["git", "xvfb"]) == agreed
    assert [command[0] for command in set_up.ran] == ["sudo", "sudo"] * agreed
    printed = capsys.readouterr()
    assert "sudo apt-get install xvfb" in printed.err
    assert printed.out == ""
