<?php

const PHP_BINARY = UNKNOWN;
const PHP_PREFIX = UNKNOWN;
const PHP_BINDIR = UNKNOWN;
const PHP_SBINDIR = PHP_PREFIX . '/sbin';
const PHP_MANDIR = PHP_PREFIX . '/share/man';
const PHP_LIBDIR = PHP_PREFIX . '/lib';
const PHP_DATADIR = PHP_PREFIX . '/share';
const PHP_SYSCONFDIR = PHP_PREFIX . '/etc';
const PHP_LOCALSTATEDIR = PHP_PREFIX . '/var';
// Opline loads no extensions, and searches no folder for ini files.
const PHP_EXTENSION_DIR = '';
const PHP_CONFIG_FILE_PATH = '';
const PHP_CONFIG_FILE_SCAN_DIR = '';
const PEAR_INSTALL_DIR = '';
const PEAR_EXTENSION_DIR = '';
