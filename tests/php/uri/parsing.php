<?php
use Uri\Rfc3986\Uri;
use Uri\WhatWg\Url;

$uri = new Uri('HTTP://Us%65r:p@Ex%41mple.org:80/a/../%7eb%2f?q#f');
echo $uri->toString(), ' ', $uri->getRawHost(), ' ', $uri->resolve('../c?d')->withPort(null)->toString(), "\n";
var_dump(Uri::parse('a b'), $uri->equals($uri->withFragment('g')));

$url = new Url('https://bücher.example:443/a/./b c');
echo $url->toAsciiString(), ' ', unserialize(serialize($url))->withQuery('x y')->toUnicodeString(), "\n";
try {
    new Url('http://example.org:99999');
} catch (\Uri\WhatWg\InvalidUrlException $error) {
    echo $error->getMessage(), "\n";
}
