<?php
$cases = [
    [FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX, [' 12 ', '012', '0x1f', '9223372036854775808']],
    [FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND, ['1,234.5', '1,23', '1e3']],
    [FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE, ['Yes', '', 'maybe']],
    [FILTER_VALIDATE_EMAIL, 0, ['a.b+c@example.org', 'a..b@example.org', 'a@localhost', 'a@[127.0.0.1]']],
    [FILTER_VALIDATE_URL, 0, ['https://example.org/a?b', 'http://-example.org', 'mailto:a@example.org', '/a']],
    [FILTER_VALIDATE_IP, FILTER_FLAG_NO_PRIV_RANGE, ['192.0.2.1', '10.0.0.1', '01.2.3.4', '2001:db8::1']],
    [FILTER_SANITIZE_SPECIAL_CHARS, 0, ["<a href='x'>\n"]],
];
foreach ($cases as [$filter, $flags, $inputs]) {
    echo json_encode(filter_var($inputs, $filter, $flags | FILTER_REQUIRE_ARRAY)), "\n";
}
try {
    filter_var('x', FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE);
} catch (Filter\FilterFailedException $error) {
    echo $error->getMessage(), "\n";
}
