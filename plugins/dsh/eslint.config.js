import js from '@eslint/js'
import globals from 'globals'

const ON_NODE = ['plugins/**', 'packaging/**']

// For all JavaScript in the repository: ci.sh runs it from the root.
export default [
  { ignores: ['**/target/', '**/.venv/', '**/.tools/'] },
  js.configs.recommended,
  { files: ON_NODE, languageOptions: { globals: globals.nodeBuiltin } },
  { ignores: ON_NODE, languageOptions: { globals: globals.browser } },
]
