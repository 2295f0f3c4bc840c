<?php

$names = 'md2 md4 md5 sha1 sha256 sha512/224 sha3-256 ripemd160 whirlpool tiger160,3 gost gost-crypto adler32 crc32 crc32b
    crc32c fnv132 fnv1a64 joaat murmur3a murmur3c murmur3f xxh32 xxh64 xxh3 xxh128 haval128,3 haval160,4 haval192,5
    haval224,3 haval256,5';
$text = str_repeat('The quick brown fox. ', 23);
foreach (preg_split('/\s+/', $names) as $name) {
    $context = hash_init($name);
    foreach (str_split($text, 37) as $piece) {
        hash_update($context, $piece);
    }
    echo $name, ' ', hash($name, ''), ' ', hash($name, $text), ' ', var_export(hash_final($context) === hash($name, $text), true), "\n";
}
echo hash('xxh3', 'a', options: ['seed' => 7]), ' ', hash('xxh128', 'a', options: ['secret' => $text[0] . str_repeat('s', 140)]), "\n";
echo hash_hmac('sha256', 'message', $text), ' ', hash_pbkdf2('sha1', 'password', 'salt', 3, 45), "\n";
echo bin2hex(hash_hkdf('sha256', 'key', 40, 'info', 'salt')), ' ', md5_file('data:,abc'), "\n";

$context = hash_init('sha256');
hash_update($context, 'ab');
$copy = unserialize(serialize($context));
hash_update($copy, 'c');
var_dump(hash_final($copy) === hash('sha256', 'abc'), hash_final($context) === hash('sha256', 'ab'));
foreach ([fn () => hash_update($context, 'x'), fn () => hash('none', ''), fn () => hash_hmac('crc32', '', ''), fn () => hash_equals('1', 1)] as $mistake) {
    try {
        $mistake();
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
