<?php
require __DIR__ . '/../support.inc';

ob_start(fn($text, $phase) => "[$phase:$text]");
echo 'a';
ob_flush();
echo 'dropped';
ob_clean();
ob_start(null, 2);
echo 'bcd';
$status = ob_get_status();
ob_end_flush();
ob_end_flush();
print_r($status);
var_dump(ob_get_clean(), ob_end_clean());
