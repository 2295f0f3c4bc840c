<?php

function session_encode(): string|false {}
function session_decode(string $data): bool {}
