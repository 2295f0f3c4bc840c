<?php

require __DIR__ . '/../each_call.inc';

each_call('parse_url', ['', ':', ':80', 'a:', 'a:80', 'a:80/b', 'a:99999', '//h', '//h:1/p?q#f', 'http://u:p@h:8/p?q#f', 'http://', 'http://h:', 'http://h:x', 'http://[::1]:2', 'http://[::1]', 'mailto:a@b', 'file:///a', 'file:///c:/a', '/a:1', '/a?b:1', '?', '#', "http://h/\n", 'x:/a', 'a b://c', 'http://@h?'], [-1, PHP_URL_PORT, 8]);
enum Suit: string
{
    case Hearts = 'H';
}
each_call('http_build_query', [[1, 'a b' => ['c' => [true, null, 1.5], '~'], 'e' => Suit::Hearts], (object) ['x' => []], Suit::Hearts], ['', 'n_'], [null, ';'], [PHP_QUERY_RFC1738, PHP_QUERY_RFC3986]);
foreach (['a=1&b[]=2&b[]=3&c[x][y]=+%41', ' a.b c=1&d[e=2&f[g][h=3&i[j]k=4&[l]=5&m&=6&n[ ]=7', 'a=1&a[]=2&5=x'] as $query) {
    parse_str($query, $variables);
    echo show($variables), "\n";
}
