<?php

set_error_handler(function (int $level, string $message) {
    echo trim($message), ' ';
});
const FOLDER = '/srv';
putenv('WHO=me');
$text = <<<'INI'
    ; a comment
    top = FOLDER "/www" ; another
    [flags]
    level = E_ALL & ~(E_NOTICE | 2)
    on = yes
    INI;
$values = "a = on\nb = null\nc = 12\nd = 1.5\ne = \"7\"\nf = 'x;y'\ng[] = \${WHO}\ng[key] = \${NOBODY:-else}\nh = two  words";
foreach ([$text, substr($text, 0, -9), $values, 'a = (1', 'a = "open', '[open', 'a = b = c'] as $source) {
    foreach ([INI_SCANNER_NORMAL, INI_SCANNER_TYPED] as $mode) {
        echo json_encode(parse_ini_string($source, true, $mode)), "\n";
    }
}
echo json_encode(parse_ini_string($values, false, INI_SCANNER_RAW)), "\n";

echo json_encode([ip2long('10.0.0.1'), long2ip(-1), inet_ntop(inet_pton('2001:db8:0:0::1')), ip2long('1.2.3')]), "\n";
echo highlight_string('<b><?php echo "a$b", 1; // c', true), "\n";
echo json_encode(getimagesizefromstring("GIF89a\x03\x00\x02\x00\x81\x00\x00")), "\n";
