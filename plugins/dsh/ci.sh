#!/usr/bin/env bash
# Lints all JavaScript, and tests the plugin in real dsh and the MCP server with the official client.
# Needs target/release/image-evidence, or its path in IMAGE_EVIDENCE_BIN.
set -euo pipefail
cd "$(dirname "$0")"

export PATH="$PWD/.tools/node/bin:$PWD/node_modules/.bin:$PATH"
if ! node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor >= 22019 ? 0 : 1)'; then
  if ! command -v micromamba > /dev/null; then
    echo "dsh needs Node 22.19 or later: install it, or micromamba, which can fetch it" >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$PWD/.tools/node" --channel conda-forge 'nodejs>=22.19,<23'
  hash -r
fi

npm ci --no-audit --no-fund --loglevel=error
pnpm install --dir test/dsh --frozen-lockfile --reporter=append-only --loglevel=error

(cd ../.. && git ls-files -z '*.js' '*.mjs' '*.cjs' | xargs -0 eslint --config plugins/dsh/eslint.config.js --max-warnings 0)
tsc
tsc --allowJs --checkJs --noEmit --strict --target es2024 --types "" --ignoreConfig ../../training/screens/page.js
npm test
