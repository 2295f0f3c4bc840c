<?php

require __DIR__ . '/../each_call.inc';

$texts = ['', "a'b\"c\\d\0e.*", '\\0\\x41\\101\\n\\q\\', "é ~+%2F%z\xff", '4a6B', "=41=\r\nx =\n=4", str_repeat('é ', 30)];
each_call('addslashes stripslashes stripcslashes quotemeta urlencode rawurlencode urldecode rawurldecode bin2hex hex2bin', $texts);
each_call('base64_encode quoted_printable_encode quoted_printable_decode convert_uuencode md5 sha1 crc32 utf8_encode utf8_decode', $texts);
each_call('base64_decode', ['', 'YQ', 'YQ=', 'YQ==', 'Y Q==', 'YQ===', 'Y', 'YW*J', 'YQ==YQ==', 'YWI=', '===='], [false, true]);
each_call('convert_uudecode', ['', '!', convert_uuencode(str_repeat('abc', 20))]);
each_call('pack', ['nvN', 'c*', 'a3A3Z1', 'H*h', 'JPq', 'x2X@4', 'eGf', 'N5', 'y', 'X*'], ['1f'], [258], [-1]);
each_call('unpack', ['nbig/vlittle', 'c*', 'C2x/@1/Cy', 'a3a/A*b', 'Z*', 'H3/h*z', 'J', 'X2', 'x9', 'l', 'G', 'y', '@9'], ['', "\xff\1a b\0 \0"]);
