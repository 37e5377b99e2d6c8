import js from '@eslint/js'
import globals from 'globals'

// For all JavaScript in the repository: ci.sh runs it from the root.
export default [
  { ignores: ['**/target/', '**/.venv/', '**/.tools/'] },
  js.configs.recommended,
  { files: ['plugins/**'], languageOptions: { globals: globals.nodeBuiltin } },
  { ignores: ['plugins/**'], languageOptions: { globals: globals.browser } },
]
