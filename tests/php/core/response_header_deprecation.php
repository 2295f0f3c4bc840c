<?php
set_error_handler(function () { echo 'deprecated '; });
foreach ([
    'isset(%s);', 'empty(%s);', '$a = %s ?? 1;', 'isset(%s[0]);', '$a = %s[0];', 'unset(%s);', '%s = 1; echo %1$s;',
    'g(%s);', 'echo %s; echo %1$s;', 'foreach (%s as $x);', '%s[] = 1; echo %1$s;', '%s .= 1;', '$a = &%s;',
    'if (!empty(%s)) echo %1$s;',
] as $code) {
    echo "\n$code ";
    eval('return function () { ' . sprintf($code, '$http_response_header') . ' };');
}
