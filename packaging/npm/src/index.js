import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

/** The binary in this package, else in the package for this platform. */
function findBinary() {
  const file = `bin/image-evidence${process.platform === 'win32' ? '.exe' : ''}`
  const own = fileURLToPath(new URL(`../${file}`, import.meta.url))
  if (existsSync(own)) return own
  const platform = `image-evidence-${process.platform}-${process.arch}`
  try {
    return createRequire(import.meta.url).resolve(`${platform}/${file}`)
  } catch (cause) {
    throw new Error(`the package ${platform} is missing: install again with optional dependencies, or build from source`, { cause })
  }
}

/** The path of the `image-evidence` command. */
export const binary = findBinary()
