<?php

$text = 'A message that is longer than two blocks.';
foreach (['aes-128-ecb', 'AES-256-CBC', 'aes-192-cfb', 'aes-128-ofb', 'aes-256-ctr'] as $name) {
    $iv = str_repeat("\xff", openssl_cipher_iv_length($name));
    echo $sealed = openssl_encrypt($text, $name, 'key', 0, $iv), ' ', openssl_decrypt($sealed, $name, 'key', 0, $iv), "\n";
}
var_dump(openssl_decrypt(openssl_encrypt($text, 'aes-128-ecb', 'key'), 'aes-128-ecb', 'other'));
foreach (['aes-256-gcm', 'chacha20-poly1305'] as $name) {
    echo $sealed = openssl_encrypt($text, $name, 'key', 0, 'twelve bytes', $tag, 'header'), ' ', bin2hex($tag), "\n";
    var_dump(openssl_decrypt($sealed, $name, 'key', 0, 'twelve bytes', $tag, 'header'), openssl_decrypt($sealed, $name, 'key', 0, 'twelve bytes', $tag, 'forged'));
}
echo openssl_digest($text, 'SHA256'), ' ', bin2hex(openssl_pbkdf2('password', 'salt', 8, 2)), "\n";
