<?php

set_error_handler(function (int $level, string $message) {
    echo "[$message]";
});
function show(mixed ...$values): void
{
    echo json_encode($values, JSON_UNESCAPED_UNICODE), "\n";
}

$text = 'Größe 日本語 ΟΔΟΣ ǆ';
$long = str_repeat('aé日', 50);
show(mb_strlen($text), mb_strwidth($text), mb_substr($text, 2, 6), mb_substr($text, -3), mb_substr($long, 100, 4), mb_strcut($text, 3, 9));
show(mb_strpos($text, '本'), mb_stripos($text, 'GRÖ'), mb_strrpos($long, 'é', -4), mb_strstr($text, '語', true), mb_substr_count($long, '日a'));
show(...array_map(fn ($mode) => mb_convert_case($text, $mode), range(0, 7)));
show(mb_ucfirst('ǆa'), mb_lcfirst('ÀB'), mb_trim("\u{3000} a\u{a0}"), mb_str_pad('é', 6, '日本', STR_PAD_BOTH), mb_str_split('aé日本', 3));
show(mb_strimwidth($text, 0, 10, '…'), mb_ord('😀'), mb_chr(0xe9), mb_chr(0xd800), mb_scrub("a\xe2\x82b\xff"), mb_strlen("a\xe2\x82b\xff"));
show(mb_convert_kana('ｶﾞｷﾞ abc１２', 'KVRn'), mb_convert_kana('がっこうパン', 'hk'));
show(mb_encode_numericentity('aé日', [0x80, 0xffff, 0, 0xffff]), mb_decode_numericentity('&#233;&#x65e5;&#65;', [0x80, 0xffff, 0, 0xffff]));
$header = mb_encode_mimeheader("Subject: $long", 'UTF-8', 'Q');
show($header, mb_decode_mimeheader($header) === "Subject: $long");
show(mb_ereg('(?<word>\p{Han}+) (Ο)', $text, $groups), $groups, mb_ereg_replace('(.)ß', '\1ss', $text), mb_split('\s+', $text, 3));

foreach (['UTF-16LE', 'UTF-32', 'UTF-7', 'UTF7-IMAP', 'SJIS', 'CP932', 'EUC-JP', 'ISO-2022-JP', 'GB18030', 'BIG-5', 'EUC-KR', 'EUC-TW', 'Windows-1252', 'ISO-8859-7'] as $name) {
    $bytes = mb_convert_encoding($text, $name, 'UTF-8');
    show($name, bin2hex($bytes), mb_convert_encoding($bytes, 'UTF-8', $name), mb_check_encoding($bytes, $name), mb_strlen($bytes, $name));
}
show(mb_detect_encoding('abc'), mb_detect_encoding("caf\xe9", 'UTF-8,ISO-8859-1'), mb_detect_encoding("\xff", 'UTF-8', true));
foreach (['long', 'entity', 'none', 0x2a] as $substitute) {
    mb_substitute_character($substitute);
    show(mb_convert_encoding('a日', 'ASCII'));
}
try {
    mb_strlen('', 'UTF-9');
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
