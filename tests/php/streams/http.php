<?php

$server = stream_socket_server('tcp://127.0.0.1:0');
$site = 'http://' . stream_socket_get_name($server, false);
if (pcntl_fork() === 0) {
    for ($left = 4; $left > 0 && $client = stream_socket_accept($server, 30); $left--) {
        for ($head = ''; trim($line = fgets($client)) !== ''; $head .= preg_match('/^(Host|User-Agent):/', $line) ? '' : trim($line) . '|');
        $body = preg_match('/Length: (\d+)/', $head, $length) ? fread($client, $length[1]) : '';
        fwrite($client, match (explode(' ', $head)[1]) {
            '/old' => "HTTP/1.1 302 Found\r\nLocation: /new?a=1\r\n\r\n",
            '/missing' => "HTTP/1.1 404 Not Found\r\n\r\n",
            default => sprintf("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", strlen("$head$body"), "$head$body"),
        });
        fclose($client);
    }
    exit;
}
echo file_get_contents("$site/old"), json_encode(http_get_last_response_headers()), "\n";
$post = stream_context_create(['http' => ['method' => 'POST', 'header' => 'Content-Type: text/plain', 'content' => 'hello']]);
echo file_get_contents("$site/form", context: $post), "\n";
var_dump(@file_get_contents("$site/missing"), trim(strstr(error_get_last()['message'], 'Failed')));
pcntl_wait($status);
