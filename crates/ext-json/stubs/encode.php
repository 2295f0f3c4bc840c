<?php

function json_encode(mixed $value, int $flags = 0, int $depth = 512): string|false {}
interface JsonSerializable
{
    /** @tentative-return-type */
    public function jsonSerialize(): mixed;
}

