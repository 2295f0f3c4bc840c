<?php
use BcMath\Number;

echo bcadd('99999999999999999999.99', '.01', 1), ' ', bcmul('-0.01', '0.1', 2), ' ', bcdiv('1', '-3', 5), "\n";
echo bcmod('-7.5', '2', 1), ' ', bcpow('1.5', '-2', 4), ' ', bcpowmod('-4', '13', '497'), ' ', bcsqrt('2', 20), "\n";
foreach (RoundingMode::cases() as $mode) {
    echo $mode->name, ' ', bcround('-2.45', 1, $mode), ' ', bcround('1250', -2, $mode), "\n";
}
echo new Number('1.50') / 7, ' ', new Number('1.50') ** 2, ' ', new Number('4.00')->sqrt(), "\n";
var_dump(new Number('1.10') == '1.1', (bool) new Number('0.0'));
try {
    bcdiv('1', '1e3');
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
