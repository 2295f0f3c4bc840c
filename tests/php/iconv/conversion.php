<?php
foreach (['ISO-8859-15', 'UTF-16LE', 'UTF-32', 'CP1252', 'ASCII//IGNORE', 'ASCII//TRANSLIT'] as $encoding) {
    echo $encoding, ' ', bin2hex(iconv('UTF-8', $encoding, 'é€')), "\n";
}
var_dump(@iconv('UTF-8', 'ISO-8859-1', '€'), iconv_strpos('añb', 'b'), iconv_substr('añb', -2, 1));
echo $header = iconv_mime_encode('Subject', 'Prüfung', ['scheme' => 'Q']), ' ', iconv_mime_decode($header), "\n";

// A character may be split between two writes.
$stream = fopen('php://output', 'w');
stream_filter_append($stream, 'convert.iconv.UTF-16BE/UTF-8');
foreach (str_split("\0a\0\xf1\0\n") as $byte) {
    fwrite($stream, $byte);
}
