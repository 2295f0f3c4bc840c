<?php

ob_start();
mkdir($folder = sys_get_temp_dir() . '/sessions' . bin2hex(random_bytes(6)));
session_save_path($folder);
session_start();
$_SESSION += ['user' => 'ann', 'cart' => [1, 2.5]];
echo session_encode(), ' ', strlen($id = session_id()), "\n";
session_write_close();
$_SESSION = [];
session_start();
echo json_encode([$_SESSION, session_id() === $id, session_regenerate_id(true), session_id() === $id, session_destroy(), scandir($folder)]), "\n";

session_set_save_handler(new class extends SessionHandler {
    public function write(string $id, string $data): bool
    {
        echo "writing $id: $data\n";
        return parent::destroy($id) && rmdir(session_save_path());
    }
});
session_id('chosen');
session_start();
$_SESSION['left'] = 'open';
