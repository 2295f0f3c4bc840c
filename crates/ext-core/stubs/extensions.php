<?php

function zend_version(): string {}
function get_loaded_extensions(bool $zend_extensions = false): array {}
function extension_loaded(string $extension): bool {}
function get_extension_funcs(string $extension): array|false {}
