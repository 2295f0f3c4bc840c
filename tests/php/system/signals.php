<?php

pcntl_signal(SIGUSR1, function (int $signal, array $facts) {
    echo 'got ', $signal === $facts['signo'] ? 'it' : 'another', "\n";
});
posix_kill(posix_getpid(), SIGUSR1);
echo "sent\n";
pcntl_signal_dispatch();

pcntl_async_signals(true);
$child = pcntl_fork();
if ($child === 0) {
    exit(posix_getppid() === posix_getpid() ? 1 : 7);
}
var_dump(pcntl_waitpid($child, $status) === $child, pcntl_wifexited($status), pcntl_wexitstatus($status));
posix_kill(posix_getpid(), SIGUSR1);
var_dump(posix_getpwuid(0)['name'], posix_access('/no/such/file'), posix_strerror(posix_get_last_error()));
