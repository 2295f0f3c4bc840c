<?php

function date_parse(string $datetime): array {}
function date_parse_from_format(string $format, string $datetime): array {}
