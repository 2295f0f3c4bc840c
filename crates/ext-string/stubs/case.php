<?php

function strtolower(string $string): string {}
function strtoupper(string $string): string {}
function ucfirst(string $string): string {}
function lcfirst(string $string): string {}
function ucwords(string $string, string $separators = " \t\r\n\f\v"): string {}
