<?php

// @extension standard

function md5_file(string $filename, bool $binary = false): string|false {}
function sha1_file(string $filename, bool $binary = false): string|false {}
