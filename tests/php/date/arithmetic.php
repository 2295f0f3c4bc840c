<?php
date_default_timezone_set('America/New_York');
$before = new DateTimeImmutable('2010-11-07 00:30');
echo $before->modify('+2 hours')->format('c'), "\n";
echo $before->add(new DateInterval('PT2H'))->format('c'), "\n";
echo new DateTime('2010-11-06 04:30')->diff(new DateTime('2010-11-07 03:30'))->format('%d %h %a'), "\n";

foreach (['this week', 'last friday of next month', '3 weekdays ago', '2pm tomorrow', '2020W101', 'nonsense'] as $text) {
    echo $text, ': ', var_export(strtotime($text, 1600000000), true), "\n";
}

$period = new DatePeriod(new DateTime('2024-01-31'), new DateInterval('P1M'), 2, DatePeriod::EXCLUDE_START_DATE);
foreach (unserialize(serialize($period)) as $index => $date) {
    echo $index, ' ', $date->format('Y-m-d'), "\n";
}

echo json_encode(date_parse('2006-12-12 10:00:00.5 +1 week EDT')), "\n";
echo json_encode(date_parse_from_format('Y-m-d H', '2020-13-01')['errors']), "\n";
echo timezone_name_from_abbr('CET'), ' ', implode(' ', DateTimeZone::listIdentifiers(DateTimeZone::PER_COUNTRY, 'NZ')), "\n";
echo json_encode(date_sun_info(1165897682, 31.7667, 35.2333)), "\n";
