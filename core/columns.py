"""Canonical column and indicator names. The importer produces them; the unit is part of the name."""

# Who and when
STATION = "供电所"
FEEDER = "所属线路"
AREA_ID = "台区编号"
AREA_NAME = "台区名称"
MANAGER = "台区经理"
CUSTOMER_ID = "用户编号"
CUSTOMER_NAME = "用户名称"
DATE = "数据日期"
MONTH = "数据月份"
TIME = "数据时间"

# Ledger
CAPACITY_KVA = "额定容量(kVA)"
CUSTOMERS = "用户总数"
PV_CUSTOMERS = "光伏用户数"
RADIUS_M = "供电半径(m)"
LINE_LENGTH_KM = "线路长度(km)"
TRUNK_MM2 = "主干线线径(mm²)"
ZONE_TYPE = "供电区域类型"
GRID_TYPE = "网架结构"

# Line loss
SUPPLY_KWH = "供电量(kWh)"
SALES_KWH = "售电量(kWh)"
LOSS_KWH = "损耗电量(kWh)"
LOSS_PCT = "线损率(%)"
THEORETICAL_LOSS_PCT = "理论线损率(%)"
COMPLETENESS_PCT = "数据完整率(%)"
MASTER_FORWARD_KWH = "总表正向有功电量(kWh)"
MASTER_REVERSE_KWH = "总表反向有功电量(kWh)"
PV_GENERATED_KWH = "光伏用户总发电量(kWh)"
PV_FED_IN_KWH = "光伏上网电量(kWh)"
CUSTOMER_USE_KWH = "用户用电量(kWh)"
HEAD_VOLTAGE_V = "首端电压(V)"
END_VOLTAGE_V = "末端电压(V)"
MASTER_POWER_FACTOR = "总表功率因数"
IMBALANCE_PCT = "三相不平衡度(%)"
FED_IN_SHARE_PCT = "上网电量占比(%)"
VOLTAGE_DROP_V = "首末端压降(V)"
LOADING_PCT = "负载率(%)"

# Curves
VOLTAGE_V = "电压(V)"  # no phase stated
PHASE_VOLTAGES_V = ("A相电压(V)", "B相电压(V)", "C相电压(V)")
CURRENT_A = "电流(A)"  # no phase stated
PHASE_CURRENTS_A = ("A相电流(A)", "B相电流(A)", "C相电流(A)")
NEUTRAL_CURRENT_A = "零序电流(A)"
POWER_KW = "有功功率(kW)"
PHASE_POWERS_KW = ("A相有功功率(kW)", "B相有功功率(kW)", "C相有功功率(kW)")
REACTIVE_KVAR = "无功功率(kvar)"
PHASE_REACTIVES_KVAR = ("A相无功功率(kvar)", "B相无功功率(kvar)", "C相无功功率(kvar)")
POWER_FACTOR = "功率因数"
ENERGY_KWH = "电量(kWh)"  # used in one interval
REVERSE_ENERGY_KWH = "反向电量(kWh)"
FORWARD_READING = "正向有功总示值"  # cumulative, as the meter shows it: 倍率 not applied
REVERSE_READING = "反向有功总示值"
TEMPERATURE_C = "温度(℃)"
HUMIDITY_PCT = "湿度(%)"

# Cause labels
MAIN_CAUSE = "主要成因"
OTHER_CAUSES = "其他成因"
VERIFIED_CAUSE = "核实成因"

# Reservoir sheets
PLANT_SHEET = "电站参数"
INFLOW_SHEET = "入库流量"
STORAGE_SHEET = "水位库容"
TAILWATER_SHEET = "尾水位"
EXPECTED_OUTPUT_SHEET = "预想出力"
LEVEL_LIMITS_SHEET = "水位限制"
DISPATCH_CHART_SHEET = "调度图"

# Columns that the importer reads in order to understand the others
OBJECT_ID = "对象"
PLAIN_ID = "编号"
METER_ID = "电能表编号"
YEAR = "年"
DAY = "日"
DATA_TYPE = "数据类型"
PHASE = "相别"
UNIT = "单位"
VALUE = "数值"
MULTIPLIER = "倍率"  # a ledger keeps it
CT = "CT"
PT = "PT"
START_READING = "起始示值"

# Every workbook's sheet of parameters, which next period's report reads back
SETTINGS_SHEET = "参数"
SETTING_NAME = "命令行名称"
SETTING_VALUE = "取值"
