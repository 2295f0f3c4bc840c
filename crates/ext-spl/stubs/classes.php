<?php

function spl_classes(): array {}
