<?php
function f(array $items): int
{
    foreach ($items as $key => $item) {
        try {
            if ($item) {
                return g();
            }
        } catch (E $e) {
            continue;
        } finally {
            echo $key;
        }
    }
    return 0;
}
