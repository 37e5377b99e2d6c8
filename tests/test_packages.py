"""The wheel and the npm packages, installed outside the checkout and without a registry. Needs maturin, uv and npm."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tomllib

import pytest
from provider import BINARY, ERROR_LINE, ROOT, SCREENSHOT

READ = ["--format", "text", "shot.png"]


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def example(language):
    """The lines that the manual gives for this language."""
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/install.md").read_text(encoding="utf-8"), re.DOTALL)[1]


def pack(out, kind, *flags):
    return run("node", ROOT / "packaging/npm/scripts/pack.js", "--kind", kind, "--out", out, *flags).strip()


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """An empty project with a screenshot, from which the built command is not on the PATH."""
    (tmp_path / "shot.png").write_bytes(SCREENSHOT.read_bytes())
    (tmp_path / "package.json").write_text("{}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(folder for folder in os.get_exec_path() if folder != str(BINARY.parent)))
    for name, value in {"UV_CACHE_DIR": "uv", "UV_TOOL_DIR": "tools", "npm_config_cache": "npm"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    for name, value in {"UV_OFFLINE": "1", "UV_PYTHON": sys.executable, "npm_config_offline": "true", "npm_config_audit": "false"}.items():
        monkeypatch.setenv(name, value)
    return tmp_path


def test_the_wheel_reads_an_image(elsewhere):
    run("maturin", "build", "--release", "--out", elsewhere, cwd=ROOT, env={**os.environ, "CARGO": str(ROOT / ".ci/cargo-as-tested")})
    [wheel] = elsewhere.glob("*.whl")
    assert ERROR_LINE in run("uvx", "--from", wheel, "image-evidence", *READ)
    assert ERROR_LINE in run("uv", "run", "--no-project", "--with", wheel, "python", "-c", example("python"))


def test_the_npm_bundle_reads_an_image(elsewhere):
    assert ERROR_LINE in run("npx", "--yes", "--package", pack(elsewhere, "bundle", "--binary", BINARY), "image-evidence", *READ)


def test_the_npm_package_runs_the_binary_for_its_platform_and_ends_with_it(elsewhere):
    command = elsewhere / "node_modules/.bin/image-evidence"
    run("npm", "install", pack(elsewhere, "main"))
    assert "is missing" in subprocess.run([command], capture_output=True, text=True, check=False).stderr
    run("npm", "install", pack(elsewhere, "platform", "--binary", BINARY))
    assert ERROR_LINE in run("node", "--input-type=module", "--eval", example("js"))
    assert subprocess.run([command, "--budget"], capture_output=True, check=False).returncode == 2
    with subprocess.Popen([command, "proxy", "--upstream", "http://localhost", "--port", "0"], stdout=subprocess.PIPE, text=True) as proxy:
        port = int(re.search(r":(\d+) ", proxy.stdout.readline())[1])
        proxy.terminate()
    assert proxy.returncode == 128 + signal.SIGTERM
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_all_packages_have_the_crate_s_version():
    versions = {json.loads((ROOT / folder / "package.json").read_text())["version"] for folder in ("packaging/npm", "plugins/dsh")}
    assert versions == {tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]}
