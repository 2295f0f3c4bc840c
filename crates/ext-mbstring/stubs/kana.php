<?php

function mb_convert_kana(string $string, string $mode = "KV", ?string $encoding = null): string {}
