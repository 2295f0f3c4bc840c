<?php

const LC_CTYPE = 0;
const LC_NUMERIC = 1;
const LC_TIME = 2;
const LC_COLLATE = 3;
const LC_MONETARY = 4;
const LC_ALL = 6;
const LC_MESSAGES = 5;
const CHAR_MAX = 127;
function setlocale(int $category, $locales, ...$rest): string|false {}
function localeconv(): array {}
