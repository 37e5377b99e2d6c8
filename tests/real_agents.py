"""Runs the recipes in docs/agents.md with the real agents, which must be on the PATH: `.ci/run agents`."""

import base64
import json
import os
import re
import subprocess

import pytest
from provider import BINARY, CALL_ID, ERROR_LINE, NO_IMAGES, ROOT, SCREENSHOT, text_of

QUESTION = "What is wrong?"
DATA = base64.b64encode(SCREENSHOT.read_bytes()).decode()
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}}
PASTE = json.dumps({"type": "user", "message": {"role": "user", "content": [{"type": "text", "text": QUESTION}, IMAGE]}})

# Each agent's configuration files in the recipe's order, its command with an attached image, and its standard input.
AGENTS = {
    "Claude Code": (
        [".claude/settings.json", "project/.mcp.json"],
        "claude --print --verbose --input-format stream-json --output-format stream-json --allowedTools mcp__image-evidence".split(),
        PASTE,
    ),
    "Codex": ([".codex/config.toml"], ["codex", "exec", "--skip-git-repo-check", QUESTION, "--image", "shot.png"], ""),
    "OpenCode": (["project/opencode.json"], ["opencode", "run", QUESTION, "--file", "shot.png"], ""),
}

# These keep the agents from looking for updates and sending telemetry.
QUIET = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH"]


def ask(agent, url, home):
    """What the agent prints when its recipe points at `url`."""
    files, command, paste = AGENTS[agent]
    recipe = (ROOT / "docs/agents.md").read_text(encoding="utf-8").split(f"\n## {agent}\n")[1].split("\n## ")[0]
    configurations = re.findall(r"```(?:json|toml)\n(.*?)```", recipe.replace("http://127.0.0.1:8790", url), re.DOTALL)
    for name, content in [*zip(files, map(str.encode, configurations), strict=True), ("project/shot.png", SCREENSHOT.read_bytes())]:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(content)
    env = {"HOME": str(home), "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    env |= {"ANTHROPIC_AUTH_TOKEN": "key", "PROVIDER_API_KEY": "key", **dict.fromkeys(QUIET, "1")}
    done = subprocess.run(command, input=paste, cwd=home / "project", env=env, capture_output=True, text=True, timeout=300, check=False)
    return done.stdout + done.stderr


@pytest.mark.parametrize("agent", AGENTS)
def test_an_attached_image_is_refused_without_the_proxy(agent, provider, tmp_path):
    output = ask(agent, provider.url, tmp_path)
    assert NO_IMAGES in output
    assert ERROR_LINE not in output


@pytest.mark.parametrize("agent", AGENTS)
def test_the_model_reads_an_attached_image_and_asks_about_it_by_mcp(agent, provider, proxy, tmp_path):
    assert ERROR_LINE in ask(agent, proxy.url, tmp_path)
    after_the_call = [text_of(request.json()) for request in provider.requests if CALL_ID.encode() in request.body]
    assert re.search(r"centre \d+,\d+» EXPLORER", after_the_call[-1])
