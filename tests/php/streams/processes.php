<?php

echo exec('printf "a  \nb\n"; exit 3', $lines, $status), json_encode([$lines, $status, shell_exec('true')]), "\n";
putenv('GREETING=it\'s here');
system('echo ' . escapeshellarg('$GREETING') . ' "$GREETING"');

$process = proc_open(['sh', '-c', 'tr a-z A-Z; echo extra >&3; exit 4'], [['pipe', 'r'], ['pipe', 'w'], 3 => ['pipe', 'w']], $pipes);
fwrite($pipes[0], "quiet\n");
fclose($pipes[0]);
echo stream_get_contents($pipes[1]), stream_get_contents($pipes[3]), proc_close($process), "\n";

$server = stream_socket_server('tcp://127.0.0.1:0');
$client = stream_socket_client('tcp://' . stream_socket_get_name($server, false));
$accepted = stream_socket_accept($server);
[$readable, $none] = [['early' => $accepted], null];
var_dump(stream_select($readable, $none, $none, 0));
fwrite($client, "first\nsecond");
$readable = ['client' => $client, 'accepted' => $accepted];
var_dump(stream_select($readable, $none, $none, 5), array_keys($readable), fgets($accepted));
fclose($client);
var_dump(stream_get_contents($accepted), feof($accepted));
