<?php
assert(($a + 1) * 2 > /* limit */ f("x", y: 1.0) and !isset($b[0]));
