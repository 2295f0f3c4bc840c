<?php

use Random\Engine\{Mt19937, PcgOneseq128XslRr64, Xoshiro256StarStar};
use Random\{IntervalBoundary, Randomizer};

require __DIR__ . '/../each_call.inc';

class Narrow implements Random\Engine
{
    private int $count = 0;

    public function generate(): string
    {
        return substr(md5($this->count++, true), 0, 3);
    }
}

function draw(string $method, mixed ...$arguments): mixed
{
    return $GLOBALS['randomizer']->$method(...$arguments);
}

$pcg = new PcgOneseq128XslRr64('sixteen bytes...');
$pcg->jump(1000);
$xoshiro = new Xoshiro256StarStar(7);
$xoshiro->jump();
$xoshiro->jumpLong();
foreach ([new Mt19937(1), new PcgOneseq128XslRr64(2), clone $pcg, $xoshiro, new Narrow()] as $engine) {
    echo md5($saved = serialize(new Randomizer($engine))), "\n";
    $randomizer = unserialize($saved);
    each_call('draw', ['nextInt', 'nextFloat']);
    each_call('draw', ['getInt'], [-3], [-4, 9, PHP_INT_MAX]);
    each_call('draw', ['getFloat'], [-7.3, 0.1], [0.1, 1e300], IntervalBoundary::cases());
    each_call('draw', ['getBytes'], [0, 11]);
    each_call('draw', ['getBytesFromString'], ['', 'abcde', str_repeat('xyz', 100)], [9]);
    each_call('draw', ['shuffleArray', 'shuffleBytes'], [[1, 2, 3, 4], 'abcd']);
    each_call('draw', ['pickArrayKeys'], [range(1, 9)], [1, 3, 8]);
}
