<?php

require __DIR__ . '/../each_call.inc';

class Wrapper implements JsonSerializable
{
    private $hidden = 1;

    public function __construct(public $value = null) {}

    public function jsonSerialize(): mixed
    {
        return $this->value ?? $this;
    }
}
enum Pure
{
    case Only;
}
$values = [null, 1.0, 1e25, 0.1, NAN, '12', "a/\"<'&>\n\1\177é\u{2028}😀 and a longer tail", "bad\xe2\x82!", [], [1, [2, []]], [1 => 'a', "\xff" => 2], new stdClass(), new Wrapper([1]), new Wrapper(), Pure::Only];
$flags = [0, JSON_PRETTY_PRINT, JSON_FORCE_OBJECT | JSON_NUMERIC_CHECK | JSON_PRESERVE_ZERO_FRACTION, 15 | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE, JSON_PARTIAL_OUTPUT_ON_ERROR, JSON_INVALID_UTF8_IGNORE, JSON_INVALID_UTF8_SUBSTITUTE, JSON_THROW_ON_ERROR];
each_call('json_encode', $values, $flags);
each_call('json_encode', [[[1]]], [JSON_THROW_ON_ERROR], [1, 2]);
$loop = [1];
$loop[] = &$loop;
echo json_encode($loop, JSON_PARTIAL_OUTPUT_ON_ERROR), json_last_error_msg(), "\n";
