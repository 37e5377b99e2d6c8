#!/usr/bin/env node
import { packCommand } from '../../../packaging/pack.js'

packCommand('plugins/dsh', ['src', 'cordis.patch.yml', 'README.md'])
