import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'

import { BLIND, LaterDsh, SEEING } from './later-dsh.js'
import { ERROR_TEXT, corpus } from './support.js'

const STORED = { type: 'image', attachment: { attachmentId: 'sha256:0123456789abcdef', width: 1920, height: 1080 } }

test("a conversation's first read_image is ours, and starts from the session's current folder", async () => {
  const dsh = await LaterDsh.start({ model: BLIND })
  assert.match(await dsh.step(), ERROR_TEXT)
  assert.deepEqual(dsh.warnings, [])
})

test('the tools follow the choice of a model before its first step', async () => {
  const dsh = await LaterDsh.start({ model: BLIND })
  for (const [model, expected] of [[SEEING, /dsh's own/], [BLIND, ERROR_TEXT]]) {
    dsh.select(model)
    await setImmediate()
    assert.match(await dsh.step(), expected)
  }
})

test('a decision that comes too late for a step waits for its end, and breaks no call', async () => {
  const dsh = await LaterDsh.start({ model: SEEING })
  dsh.select(BLIND)
  assert.equal(await dsh.step(), "dsh's own")
  assert.match(await dsh.step(), ERROR_TEXT)
})

test('code mode gets the tools, and a preset without read_image none', async () => {
  assert.ok((await LaterDsh.start({ model: BLIND, isCodeMode: true })).own.has('find_in_image'))
  const small = new LaterDsh({ model: BLIND })
  small.inherited.clear()
  await small.fire('agent/created', { agent: small.agent })
  assert.equal(small.own.size, 0)
})

test('the model is told when a paste was downscaled', async () => {
  const dsh = await LaterDsh.start({ model: BLIND })
  const shrunk = { ...STORED, attachment: { ...STORED.attachment, originalDimensions: { width: 2880, height: 1620 } } }
  const [request] = await Array.fromAsync(dsh.fire('llm/stream', { model: BLIND, messages: [{ content: [shrunk, STORED] }] }))
  const [withNote, without] = request.messages[0].content.map((block) => block.text)
  assert.match(without, ERROR_TEXT)
  assert.match(withNote.slice(without.length), /^«dsh downscaled this image from 2880x1620 .* by 1\.50 /)
})

test("an MCP image is read from its own bytes, although dsh has put its stored copy in the result", async () => {
  const dsh = await LaterDsh.start({ model: BLIND })
  const value = { content: [{ type: 'image', data: readFileSync(corpus('table.png'), 'base64') }] }
  const result = { value, content: [{ type: 'text', text: 'Done.' }, STORED] }
  const { content } = await dsh.fire('tools/post-execute', { agent: dsh.agent }, result, async () => ({ kind: 'accept' }))
  assert.deepEqual(content.map((block) => block.type), ['text', 'text'])
  assert.match(content[1].text, /«table/)
})
