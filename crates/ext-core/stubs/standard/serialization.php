<?php

// @extension standard

function serialize(mixed $value): string {}
function unserialize(string $data, array $options = []): mixed {}
#[\AllowDynamicProperties]
final class __PHP_Incomplete_Class
{
}

