<?php

set_error_handler(function (int $level, string $message) {
    echo "$message\n";
});
$text = str_repeat("A line that repeats itself.\n", 40);
foreach (['gzdeflate' => 'gzinflate', 'gzcompress' => 'gzuncompress', 'gzencode' => 'gzdecode'] as $pack => $unpack) {
    echo bin2hex($packed = $pack($text, 9)), ' ', json_encode([$unpack($packed) === $text, zlib_decode($packed) === $text]), "\n";
}
var_dump(gzinflate('nonsense'), gzuncompress(gzcompress($text), 10));

$deflater = deflate_init(ZLIB_ENCODING_DEFLATE, ['dictionary' => 'repeats']);
$inflater = inflate_init(ZLIB_ENCODING_DEFLATE, ['dictionary' => 'repeats']);
echo inflate_add($inflater, deflate_add($deflater, 'it repeats ')), inflate_add($inflater, deflate_add($deflater, "\n", ZLIB_FINISH));

$path = tempnam(sys_get_temp_dir(), 'gz');
file_put_contents("compress.zlib://$path", "first\nsecond\n");
gzwrite(gzopen($path, 'a'), 'third');
$file = gzopen($path, 'r');
echo json_encode([gzfile($path), gzseek($file, 6), gzgets($file), gzeof($file), gzread($file, 99), gzeof($file)]), "\n";
file_put_contents("php://filter/zlib.deflate/resource=$path", $text);
var_dump(file_get_contents("php://filter/zlib.inflate/resource=$path") === $text, unlink($path));
