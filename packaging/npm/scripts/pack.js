#!/usr/bin/env node
import { packCommand } from '../../pack.js'

packCommand('packaging/npm', ['src', 'README.md'])
