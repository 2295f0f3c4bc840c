<?php

class Reverse extends php_user_filter
{
    private string $held = '';

    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $this->held .= $bucket->data;
            $consumed += $bucket->datalen;
        }
        if (!$closing) {
            return PSFS_FEED_ME;
        }
        stream_bucket_append($out, stream_bucket_new($this->stream, strrev($this->held) . $this->params));
        return PSFS_PASS_ON;
    }

    public function onClose(): void
    {
        echo " ($this->filtername closed)\n";
    }
}

stream_filter_register('reverse.*', Reverse::class);
$output = fopen('php://output', 'w');
$filter = stream_filter_append($output, 'reverse.all', STREAM_FILTER_WRITE, '!');
stream_filter_append($output, 'string.toupper');
fwrite($output, 'abc');
fwrite($output, 'def');
stream_filter_remove($filter);
fwrite($output, "plain\n");

$encoded = file_get_contents('php://filter/read=string.rot13|convert.base64-encode/resource=data:,hello');
echo $encoded, ' ', file_get_contents("php://filter/convert.base64-decode/resource=data:,$encoded"), "\n";
echo file_get_contents('php://filter/convert.quoted-printable-encode/resource=data:,caf%C3%A9=1'), "\n";
echo file_get_contents('php://filter/dechunk/resource=data:,2%0D%0Aab%0D%0A1;x%0D%0Ac%0D%0A0%0D%0A'), "\n";

stream_filter_append($output, 'reverse.last');
fwrite($output, 'on closing');
fclose($output);
