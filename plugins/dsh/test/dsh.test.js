import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'

import { BLIND, Harness, SEEING } from './harness.js'
import { ERROR_TEXT, binary, corpus, plugin } from './support.js'

const READ = ['read_image', { file_path: 'shot.png' }]
const SLOW = { timeout: 300_000 }
const PASTE = { type: 'image', mediaType: 'image/png', data: readFileSync(corpus('code-error.png'), 'base64') }

const settings = (config) => ({ id: 'image-evidence', config })
const screenshots = {
  insert: [
    {
      id: 'mcp-browser',
      name: '@deepseek-ai/dsh-mcp-client',
      config: {
        transport: 'stdio',
        serverName: 'browser',
        command: process.execPath,
        args: [join(plugin, 'test/screenshot-server.js'), corpus('code-error.png')],
        failOnStartupError: true,
      },
    },
  ],
}
const toolNames = (request) => request.tools.map((tool) => tool.function.name)
const assertExtends = (later, earlier) => assert.deepEqual(later.messages.slice(0, earlier.messages.length), earlier.messages)

let dsh
before(async () => (dsh = await Harness.start()), SLOW)
after(() => dsh.model.close())

test('a text-only model reads images by tool, and bad calls do not end the turn', SLOW, async () => {
  const calls = [
    READ,
    ['find_in_image', { file_path: 'shot.png', text: 'TypeError' }],
    ['pick_color', { file_path: 'shot.png', at: '1500,600' }],
    ['compare_images', { before: 'shot.png', after: 'shot.png' }],
    ['read_image', { file_path: 'secrets.png' }],
    ['read_image', { file_path: 'secrets.png', mask: 'off' }],
    ['read_image', { file_path: 'notes.png' }],
    ['read_image', { file_path: 'gone.png' }],
    ['read_image', {}],
  ]
  const { requests, results } = await dsh.headless({ script: [calls, [['mcp__browser__screenshot', {}]]], rows: [screenshots] })
  const expected = [
    ERROR_TEXT,
    /centre \d+,\d+» TypeError/,
    /#1E1E1E/,
    /identical/,
    /\[masked/,
    /unknown field `mask`/,
    /^Error: notes\.png: /,
    /no image file .*gone\.png/,
    /missing field `file_path`/,
    new RegExp(`^Took a screenshot\\.\\s+An image[^]*${ERROR_TEXT.source}`),
  ]
  assert.equal(results.length, expected.length)
  expected.forEach((pattern, index) => assert.match(results[index], pattern))
  assertExtends(requests[2], requests[1])
  assert.equal(requests[1].messages.find((message) => message.tool_calls).reasoning_content, 'thinking')
  assert.ok(!toolNames(requests[0]).includes('capture_screen'))
})

test('an image goes by the same names as in the command, and the clipboard only if allowed', SLOW, async () => {
  const retyped = join(dsh.root, 'Screenshot at 9.05.12 AM.png')
  const names = ['"shot.png"', '~/Screenshot\\ at\\ 9.05.12\\ AM.png', pathToFileURL(retyped).href, `data:image/png;base64,${PASTE.data}`]
  const { results } = await dsh.headless({ script: [[...names, 'clipboard:'].map((file_path) => ['pick_color', { file_path, at: '1500,600' }])] })
  assert.match(results.pop(), /has not allowed reading the clipboard/)
  assert.deepEqual(results.map((result) => /#1E1E1E/.exec(result)?.[0] ?? result), names.map(() => '#1E1E1E'))
})

test('the scripted model cannot call a tool that it was not offered', SLOW, async () => {
  const rows = [{ id: 'image-evidence', disabled: true }]
  await assert.rejects(dsh.headless({ script: [[['find_in_image', {}]]], rows }), /find_in_image was not offered/)
})

test('by a setting, a matching tool comes back with what changed on the screen while it ran', SLOW, async () => {
  // The default binary cannot capture. Here a file stands in for the screen, read when the binary would capture.
  const camera = join(dsh.root, 'camera')
  const changes = 'before=$(cat screen.txt); echo ready; cat > /dev/null; echo "$2 $3: $before to $(cat screen.txt)"'
  writeFileSync(camera, `#!/bin/sh\ncase "$2" in --changes=*) ${changes};; *) exec '${binary}' "$@";; esac`, { mode: 0o755 })
  writeFileSync(join(dsh.work, 'screen.txt'), 'red')
  const config = { captureAfter: 'edit|write', captureAfterPreset: 'preview' }
  const write = (content) => [[['read', { file_path: 'screen.txt' }]], [['write', { file_path: 'screen.txt', content }]]]

  const { results } = await dsh.headless({ script: write('green'), rows: [settings({ ...config, binary: camera })] })
  assert.doesNotMatch(results[0], /preview/)
  assert.match(results[1], /screen\.txt[^]*"preview", before and after this call:\n--changes=preview --wait=2: red to green/)

  const failed = await dsh.headless({ script: write('blue'), rows: [settings(config)] })
  assert.match(failed.results[1], /It could not be captured: /)
  assert.equal(readFileSync(join(dsh.work, 'screen.txt'), 'utf8'), 'blue')
})

test('a model that can see gets the same requests as without the plugin', SLOW, async () => {
  const run = async (disabled) => {
    const rows = [screenshots, { id: 'image-evidence', disabled }]
    const { requests } = await dsh.headless({ model: SEEING, script: [[READ], [['mcp__browser__screenshot', {}]]], rows })
    return requests.map((request) => JSON.stringify(request))
  }
  const [withPlugin, without] = [await run(false), await run(true)]
  assert.equal(withPlugin.at(-1).match(/"type":"image_url"/g).length, 2)
  assert.deepEqual(withPlugin, without)
})

test('a pasted image becomes evidence, stays in history, and can be asked about', SLOW, async () => {
  await dsh.web({}, async ({ prompt, selectModel }) => {
    const first = await prompt({ type: 'text', text: 'what is wrong?' }, PASTE)
    const sent = JSON.stringify(first.messages)
    assert.match(sent, ERROR_TEXT)
    assert.doesNotMatch(sent, /image_url/)

    const [handle] = /attachment:[0-9a-f]+/.exec(sent)
    dsh.script.push([['read_image', { file_path: handle, region: '0,0,240,300' }]])
    const second = await prompt({ type: 'text', text: 'and the sidebar?' })
    assertExtends(second, first)
    assert.match(second.messages.at(-1).content, /EXPLORER/)
    assert.doesNotMatch(second.messages.at(-1).content, ERROR_TEXT)
    assert.equal(second.messages.find((message) => message.tool_calls).reasoning_content, 'thinking')

    await selectModel(SEEING)
    const seeing = await prompt({ type: 'text', text: 'look yourself' })
    assert.match(JSON.stringify(seeing.messages), /image_url/)
    assert.ok(!toolNames(seeing).includes('find_in_image'))

    await selectModel(BLIND)
    const back = await prompt({ type: 'text', text: 'and again' })
    assert.match(JSON.stringify(back.messages), ERROR_TEXT)
    assert.ok(toolNames(back).includes('find_in_image'))
  })
})

test('a program in code mode gets the evidence, as JSON by a setting', SLOW, async () => {
  const code = "const { evidence } = await tools.read_image({ file_path: 'shot.png' }); return JSON.parse(evidence).image_evidence.ocr.full_text"
  const script = [[['run_code', { code, description: 'read' }]]]
  const { results } = await dsh.headless({ script, rows: [settings({ format: 'json' })], env: { DSH_TOOLS_MODE: 'code' } })
  assert.match(results[0], ERROR_TEXT)
})

test('a missing binary is explained, for a paste and for a call', SLOW, async () => {
  await dsh.web({ script: [[READ]], rows: [settings({ binary: join(dsh.root, 'absent') })] }, async ({ prompt }) => {
    const { messages } = await prompt(PASTE)
    assert.match(JSON.stringify(messages.slice(0, -1)), /could not be read.*reinstall/)
    assert.match(messages.at(-1).content, /^Error: .*absent did not run.*reinstall/)
  })
})
