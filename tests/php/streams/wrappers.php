<?php

class Shelf
{
    public static array $files = ['shelf://a.php' => '<?php echo __FILE__, "\n"; return 5;'];
    public $context;
    private string $name;
    private int $position = 0;

    public function stream_open(string $name, string $mode): bool
    {
        $this->name = $name;
        return $mode[0] === 'w' ? !self::$files[$name] = '' : isset(self::$files[$name]);
    }

    public function stream_read(int $length): string
    {
        $this->position += strlen($piece = substr(self::$files[$this->name], $this->position, $length));
        return $piece;
    }

    public function stream_write(string $data): int
    {
        self::$files[$this->name] .= $data;
        return strlen($data);
    }

    public function stream_eof(): bool
    {
        return $this->position >= strlen(self::$files[$this->name]);
    }

    public function url_stat(string $name): array|false
    {
        return isset(self::$files[$name]) ? ['mode' => 0100644, 'size' => strlen(self::$files[$name])] : false;
    }

    public function stream_stat(): array
    {
        return $this->url_stat($this->name);
    }

    public function stream_set_option(): bool
    {
        return false;
    }

    public function stream_close(): void
    {
        echo "closed $this->name\n";
    }
}

set_error_handler(function (int $level, string $message) {
    echo "$message\n";
});
stream_wrapper_register('shelf', Shelf::class);
var_dump(include 'shelf://a.php', include_once 'shelf://a.php');
var_dump(file_put_contents('shelf://b', "one\ntwo"), file('shelf://b'), filesize('shelf://b'), is_file('shelf://c'));
var_dump(fopen('shelf://c', 'r'), unlink('shelf://b'), fopen('nothing://c', 'r'));

$dropped = fopen('shelf://b', 'r');
$dropped = null;
echo "after dropping\n";
var_dump(file_get_contents('data:text/plain;base64,YWJj'), file_get_contents('data:nonsense'));
$left = fopen('shelf://left', 'w');
echo "end\n";
