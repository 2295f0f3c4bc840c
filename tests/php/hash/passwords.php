<?php

foreach (['ab', '_J9..rasm', '$1$saltsalt$', '$5$rounds=1000$salt$', '$6$salt$', '$2y$04$abcdefghijklmnopqrstuu', '$2y$99$', '*0', ''] as $setting) {
    echo crypt('secret', $setting), "\n";
}
$hash = password_hash('secret', PASSWORD_BCRYPT, ['cost' => 4]);
echo json_encode([password_verify('secret', $hash), password_verify('Secret', $hash), password_verify('', ''), password_get_info($hash)]), "\n";
echo json_encode([password_needs_rehash($hash, PASSWORD_BCRYPT, ['cost' => 4]), password_needs_rehash($hash, PASSWORD_DEFAULT)]), "\n";
$hash = password_hash('secret', PASSWORD_ARGON2ID, ['memory_cost' => 64, 'time_cost' => 3]);
echo json_encode([password_verify('secret', $hash), password_verify('other', $hash), password_get_info($hash)]), "\n";
